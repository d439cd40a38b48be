"""What a lead sets on a crowd link."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator

from annotation.crowd import identity, platforms
from annotation.models import CrowdLink, Project, Stage

MAX_PLACES, MAX_TASKS_EACH, MAX_CONSENT_CHARACTERS = 10_000, 10_000, 20_000
CONSENT = """\
You are invited to help make a research dataset, by reading short texts and labelling, judging or \
summarizing them. The texts were written by members of the public or by computer programs.

## What is recorded

- Your answers and drafts, and any note that you send about a task.
- How long you actively work on each task, and how much of your text was pasted.
- The IDs that came with your link or that you typed, and when you agreed to this text.

Your name and your IP address are not stored with your work. Cookies and your browser's storage \
keep your place and your drafts.

## How it is used

Your answers may be published, under a pseudonym. Your ID is seen only by those who run the \
project, who use it to pay you and will erase it if you ask.

## Checks

There may be a practice round, and some tasks may have known answers. If too many answers are \
wrong or come too fast to have been read, your work ends early. You are then paid for what you \
did. Please write in your own words, without AI tools.

## Your choice

You must be 18 or older. Taking part is voluntary, and you can stop at any time. For questions, \
write to whoever offered you this job."""


def _code_field(label: str, help_text: str = "") -> forms.CharField:
    letters = RegexValidator(r"\A[A-Za-z0-9]*\Z", "Use letters and digits only.")
    return forms.CharField(
        label=label, max_length=40, required=False, validators=[letters], help_text=help_text
    )


class CrowdLinkForm(forms.ModelForm):
    """All that can change once a link is made."""

    name = forms.CharField(max_length=100, required=False, help_text="Only leads see it.")
    places = forms.IntegerField(
        min_value=1, max_value=MAX_PLACES, initial=30, help_text="How many workers may complete it."
    )
    tasks_each = forms.IntegerField(
        label="Tasks for each worker",
        min_value=1,
        max_value=MAX_TASKS_EACH,
        initial=20,
        help_text="Hidden checks count, and practice does not.",
    )
    consent = forms.CharField(
        label="Consent text",
        max_length=MAX_CONSENT_CHARACTERS,
        initial=CONSENT,
        widget=forms.Textarea({"rows": 14}),
        help_text="Markdown. Add who you are, and what your ethics board asks for.",
    )
    completion_code = _code_field("Completion code", "Leave it empty to have codes made.")
    screen_out_code = _code_field("Screen-out code", "For failed practice, or a stop.")
    id_parameter = forms.RegexField(
        r"\A[A-Za-z][A-Za-z0-9_-]*\Z",
        label="ID parameter",
        max_length=40,
        initial="id",
        help_text="Where the address holds a worker’s ID. Without it, they type one.",
    )
    is_open = forms.BooleanField(label="Open to newcomers", required=False, initial=True)

    class Meta:
        model = CrowdLink
        fields = [
            "name",
            "places",
            "tasks_each",
            "consent",
            "completion_code",
            "screen_out_code",
            "id_parameter",
            "is_open",
        ]

    def clean_consent(self) -> str:
        """Browsers send line ends as CR LF, which must not count as another text."""
        return "\n".join(self.cleaned_data["consent"].splitlines())

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        platform = platforms.PLATFORMS.get(given.get("platform", self.instance.platform))
        for name in ("completion_code", "screen_out_code"):
            if platform and platform.takes_code_by_link and given.get(name) == "":
                given[name] = getattr(self.instance, name) or identity.new_code(8)
        code = given.get("screen_out_code", "").upper()
        if code and code == given.get("completion_code", "").upper():
            self.add_error("screen_out_code", "It must differ from the completion code.")
        return given


class NewCrowdLinkForm(CrowdLinkForm):
    platform = forms.ChoiceField(
        choices=[(key, platform.name) for key, platform in platforms.PLATFORMS.items()],
        initial=platforms.PROLIFIC.key,
    )
    stage = forms.ModelChoiceField(Stage.objects.none(), to_field_name="key", empty_label=None)

    class Meta(CrowdLinkForm.Meta):
        fields = ["platform", "stage", *CrowdLinkForm.Meta.fields]

    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["stage"].queryset = project.stages.filter(is_closed=False)  # type: ignore[attr-defined]
