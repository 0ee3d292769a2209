from itertools import product

from activemd.policy.errors import Source
from activemd.policy.path_samples import globs_of, overlaps, samples
from activemd.policy.paths import PathList
from activemd.repo.worktree import DiskTree

PATTERNS = [
    "**",
    "a/",
    "b",
    "*.py",
    "/*.py",
    "a/*",
    "a/**/t_*",
    "*/b/",
    "**/b/*.{py,js}",
    "a/?.js",
    "*_u.*",
    "a/t_u.py",
]
PATHS = ["/".join(parts) for parts in product(["", "a", "b", "a/b", "x/b"], ["c", "t_u.py", "t_u.js", "x.js", "x.py"])]


def test_two_patterns_that_share_a_path_have_a_sample_and_every_sample_fits_both(tmp_path):
    for pair in product(PATTERNS, repeat=2):
        lists = [PathList.of([pattern], Source("")) for pattern in pair]
        found = samples(overlaps(*(globs_of(pattern, DiskTree(tmp_path)) for pattern in pair)))
        assert all(paths.match(path) for paths in lists for path in found), pair
        assert found or not any(all(paths.match(path.lstrip("/")) for paths in lists) for path in PATHS), pair
