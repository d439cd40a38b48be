"""Loading pretrained models. Importing this module does not import torch."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from modeling.errors import InputError

T = TypeVar("T")

# We use no pooler, and PEGASUS computes its positions.
_NEED_NOT_BE_STORED = {"pegasus": ("model.encoder.embed_pos", "model.decoder.embed_pos")}

# Read when the hub's client is imported. Without it, that goes online even for a cached model.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# transformers would otherwise download kernels from the hub, which are code, and run them.
os.environ.setdefault("USE_HUB_KERNELS", "NO")


def load(loader: Callable[..., T], model: str, *, role: str) -> T:
    """Call `loader` with a name on the hub, or a folder, and with transformers' options."""
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    # The hub's client asks about each file even when it has them all, which is slow offline.
    with suppress(Exception):
        return loader(model, trust_remote_code=False, local_files_only=True)
    try:
        return loader(model, trust_remote_code=False)
    except Exception as error:  # the hub, its HTTP client and the loaders share no base class
        raise InputError(
            f"Cannot load the {role} {model!r}. It must be a folder, or a model on the "
            f"Hugging Face hub, which is downloaded on first use. The cause: {cause(error)}"
        ) from error


def cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def read(kind: Any, model: str, **options: Any) -> tuple[Any, Any]:
    """Return a tokenizer and a float32 model, where transformers would make up what is missing."""
    import torch
    from transformers import AutoTokenizer
    from transformers.utils import logging

    access = {name: options.get(name, False) for name in ("trust_remote_code", "local_files_only")}
    logging.disable_progress_bar()
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # It would list each weight of the layers left out.
    try:
        loaded, report = kind.from_pretrained(
            model, dtype=torch.float32, output_loading_info=True, **options
        )
    finally:
        logging.set_verbosity(verbosity)
    optional = _NEED_NOT_BE_STORED.get(loaded.config.model_type, ("pooler.",))
    if missing := [name for name in report["missing_keys"] if not name.startswith(optional)]:
        raise OSError(f"it has no weights for {min(missing)}")
    tokenizer = AutoTokenizer.from_pretrained(model, **access)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise OSError("it has no vocabulary")
    return tokenizer, loaded
