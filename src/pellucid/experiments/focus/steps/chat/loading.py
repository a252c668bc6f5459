"""The chat model for a step."""

from pellucid.errors import InputError
from pellucid.focus.chat.model import ChatModel
from pellucid.focus.generator import Generator


def load_chat_model(backbone: str, answer_tokens: int) -> ChatModel:
    generator = Generator.load(backbone)
    if not generator.is_chat:
        raise InputError(f"focus.chat.backbone is {backbone}, which is an encoder-decoder. Name a chat model.")
    generator.settings = generator.settings.model_copy(update={"max_target_tokens": answer_tokens})
    return ChatModel(generator)
