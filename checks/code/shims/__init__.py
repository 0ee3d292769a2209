"""The analysis behind the rule `shim`.

- `forwarders` finds the modules that only pass on other modules' names, and `moved_names` the re-exports that stay
  behind in a module with other code. `exemptions` lists the modules that may forward.
- `import_hacks` finds edits of `sys.path` and `sys.modules`, and imports that fall back to an old path.
- `module` reads one file into the terms of `shape`, and `self_declared` reads what its comments say.
- For Python, `python_text` has the cheap tests, and `python_shape` and `python_names` read the syntax tree.
- For JavaScript, `js_cause` has the cheap tests, and `js_module`, `js_wrappers` and `js_shape` read the syntax tree.
- `resolver` and `js_paths` find the file behind an import, `targets` what a module forwards to, `importers` its users.
"""
