"""Where the modules and public names of release c4f615a are now. All paths are below `activemd`.

`MODULES` maps an old module to the one that holds most of its names. `NAMES` lists the names that went elsewhere, as
`module`, or were renamed, as `module:name`.
"""

from activemd.compat.moves import core, hosts, reader, workflows

MODULES = core.MODULES | hosts.MODULES | reader.MODULES | workflows.MODULES
NAMES = core.NAMES | hosts.NAMES | reader.NAMES | workflows.NAMES
