"""What each workflow's datasets take from the published dataset that it follows."""

from dataclasses import dataclass

from annotation.models import Project
from modeling.parts import PAIR_KINDS, PRODUCT_KINDS
from modeling.splits import COCOTRIP_SHARES, COQASUM_SHARES


@dataclass(frozen=True)
class Convention:
    dataset: str
    shares: dict[str, int]
    kinds: frozenset[str]  # of the summaries that an example calls for
    formats: tuple[str, ...]  # keys of benchmark.exports.FORMATS


_BY_WORKFLOW = {
    "comparative": Convention(
        "CoCoTrip", COCOTRIP_SHARES, PAIR_KINDS, ("cocotrip", "huggingface", "labels")
    ),
    "qa": Convention(
        "CoQASum", COQASUM_SHARES, PRODUCT_KINDS, ("coqasum", "huggingface", "rewrites", "labels")
    ),
}


def convention_of(project: Project) -> Convention:
    return _BY_WORKFLOW[project.workflow]
