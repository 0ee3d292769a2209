"""Stage 2: one walk over the blocks, which notes what each one states and where. Start at `scan.scan_document`.

`classify`, `divisions`, `markers` and `settings` each answer questions about one block. `tables` and `yaml_keys`
reshape those two forms so that the same walk can read them. `records` holds the result.
"""
