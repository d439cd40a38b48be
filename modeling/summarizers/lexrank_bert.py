from functools import lru_cache
from typing import TYPE_CHECKING

from modeling.summarizers.base import Texts
from modeling.summarizers.lexrank import LexRank, LexRankSettings
from modeling.summarizers.settings import operator_field

if TYPE_CHECKING:
    import numpy as np


class LexRankBertSettings(LexRankSettings):
    encoder: str = operator_field(
        "sentence-transformers/all-MiniLM-L6-v2",
        title="Encoder",
        description="A sentence-transformers model: a name on the hub, or a folder.",
    )


class LexRankBert(LexRank):
    name = "lexrank-bert"
    title = "LexRank (embeddings)"
    description = (
        "Takes the sentences or QA pairs nearest in meaning to the rest. "
        "Downloads its encoder on first use."
    )
    settings_type = LexRankBertSettings
    settings: LexRankBertSettings

    def vectors(self, entities: list[Texts]) -> "np.ndarray":
        import numpy as np

        return np.vstack([_embed(entity, self.settings.encoder) for entity in entities])


# A pair's common summary reads the sentences that its two contrastive ones read.
@lru_cache(maxsize=2)
def _embed(sentences: Texts, encoder: str) -> "np.ndarray":
    from modeling.embeddings import embed

    return embed(sentences, model=encoder)
