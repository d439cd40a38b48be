from modeling.parts import PRODUCT_KINDS
from modeling.summarizers.one_model import OneModel, OneModelSettings


class Led(OneModel):
    name = "led"
    title = "LED"
    description = (
        "Fine-tunes a Longformer encoder-decoder to summarize all of a product's QA pairs."
    )
    settings_type = OneModelSettings
    kinds = PRODUCT_KINDS
