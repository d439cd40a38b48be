from modeling.networks.additions import Addition
from modeling.summarizers.led import Led
from modeling.summarizers.one_model import MODEL


class HierLed(Led):
    name = "hierled"
    title = "HierLED"
    description = "LED with a second encoder over whole QA pairs. The decoder attends to both."
    models = {MODEL: (Addition.PASSAGE_ATTENTION,)}
