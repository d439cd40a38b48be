"""The pretrained models that the operator lets web users choose."""

from pathlib import PurePath

from django.conf import settings


def by_name() -> dict[str, str]:
    """Return each model under the name that pages give it."""
    return {name_of(model): model for model in settings.MODELS}


def name_of(model: str) -> str:
    """Name a folder by as little of its path as tells it from the other models."""
    path = PurePath(model)
    if not path.is_absolute():
        return model
    others = [PurePath(other).parts for other in settings.MODELS if other != model]
    for depth in range(1, len(path.parts)):
        if all(parts[-depth:] != path.parts[-depth:] for parts in others):
            return "/".join(path.parts[-depth:])
    return model


def without_paths(text: str) -> str:
    for model in sorted(settings.MODELS, key=len, reverse=True):
        text = text.replace(model, name_of(model))
    return text
