"""The analysis behind the rule `shim`.

- `forwarders` finds the modules that only pass on other modules' names. `exemptions` lists those that may.
- `import_hacks` finds edits of `sys.path` and `sys.modules`, and imports that fall back to an old path.
- `module` reads one file: `self_declared` its header, `*_text` its text, and `*_shape` its statements into a `shape`.
- `resolver` and `js_paths` find the file behind an import, `targets` what a module forwards to, `importers` its users.
"""
