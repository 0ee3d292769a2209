"""Reads a contract or a checkpoint from Markdown. Start at `contract.read_contract` or `checkpoint.read_checkpoint`.

A contract passes through these stages, one folder each:

1. `markdown`: bytes to a tree of labelled blocks.
2. `sections`: one walk over that tree, which finds the lists, phases, tracks, settings and other sections.
3. `entries`: what each entry of a list allows or freezes. The walk calls it as it meets them.
4. `phases`: which lists count, in which track and phase each holds, and which phase is current.
5. `fields`: the settings, gates and logs.

A checkpoint needs only the first stage, and the dates of the last. All stages share `text`, which reads short
phrases with the vocabulary in `policy.words`.
"""
