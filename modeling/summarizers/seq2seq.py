from collections.abc import Iterable, Iterator

from modeling.parts import Part
from modeling.summarizers.base import Explained, Input
from modeling.summarizers.neural_settings import model_setting, training
from modeling.summarizers.one_model import MODEL, OneModel, OneModelSettings
from modeling.summarizers.settings import setting


class Seq2SeqSettings(OneModelSettings):
    model: str = model_setting("facebook/bart-large-cnn", "A BART, T5, PEGASUS or LED.")
    epochs: int | None = setting(
        None,
        "Epochs",
        "Passes over the train split. The best on dev is kept. 0 takes the model as it is.",
        within=(0, 1000),
        trains=True,
    )
    prompt: str = training("", "Prompt", 'Put before each input. T5 was taught with "summarize:".')


class Seq2Seq(OneModel):
    name = "seq2seq"
    title = "Seq2seq"
    description = "Any BART, T5 or PEGASUS on the joined passages, fine-tuned or as it is."
    settings_type = Seq2SeqSettings
    settings: Seq2SeqSettings
    needs_led = False

    @property
    def trains(self) -> bool:
        return self.settings.epochs != 0

    def prompt(self, part: Part) -> str:
        # One model learns both of a pair's kinds, so it must be told which is wanted.
        task = "In common:" if part.kind == "common" and self.trains else ""
        return f"{self.settings.prompt} {task} "

    def summarize(self, inputs: Iterable[Input]) -> Iterator[Explained]:
        if not self.networks and not self.settings.epochs:
            self.settings = self.settings.filled({"epochs": 0})
            self.serve({MODEL: self.pretrained(MODEL)[0]})
        yield from super().summarize(inputs)
