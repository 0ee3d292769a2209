"""The release's form of a class in `checks.code` whose members were renamed."""

from activemd.checks.code.shims.module import SourceModule


class Module(SourceModule):
    @property
    def confesses(self) -> bool:
        return self.says_it_is_a_shim

    @property
    def is_retired(self) -> bool:
        return self.says_it_is_deprecated
