from modeling.networks.additions import Addition
from modeling.summarizers.led import Led


class HierLed(Led):
    name = "hierled"
    title = "HierLED"
    description = "LED with a second encoder over whole QA pairs. The decoder attends to both."
    additions = (Addition.PASSAGE_ATTENTION,)
