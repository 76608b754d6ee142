"""Makes a model from its settings, and only then imports the libraries that talk to it."""

from datetime import timedelta

from tripagent.llm.model import LanguageModel


def connect_model(
    model: str, url: str | None, key: str | None, timeout: timedelta
) -> LanguageModel:
    """That model on the OpenAI-compatible server at `url` or, with none, `provider:model`.

    Sends nothing yet. Raises `ValueError`, with a one-line reason, if the settings cannot work.
    """
    try:
        from tripagent.llm.client import Client

        return LanguageModel(Client(model, url, key), timeout)
    except ImportError as missing:
        reason = "a language model needs the extra `llm`: pip install 'tripagent[llm]'"
        raise ValueError(f"{reason} ({str(missing).splitlines()[0]})") from missing
