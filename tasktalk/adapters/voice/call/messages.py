"""The JSON that a client may send."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints, TypeAdapter, ValidationError

from tasktalk.errors import Invalid, invalid_fields
from tasktalk.protocol import MAX_MESSAGE_CHARS

NO_NUL = r"^[^\x00]*$"
Name = Annotated[str, StringConstraints(max_length=200, pattern=NO_NUL)]


class Start(BaseModel):
    type: Literal["start"]
    token: str
    sample_rate: int = Field(ge=8_000, le=48_000)
    timezone: Name | None = None
    conversation_id: Name | None = None
    language: Name | None = None
    """With "ur" the call is heard in Urdu, and with any other in the server's language."""


class Renewal(BaseModel):
    type: Literal["token"]
    token: str


class Text(BaseModel):
    type: Literal["text"]
    message: Annotated[
        str,
        StringConstraints(
            strip_whitespace=True, min_length=1, max_length=MAX_MESSAGE_CHARS, pattern=NO_NUL
        ),
    ]
    question_id: Name | None = None


class Played(BaseModel):
    type: Literal["played"]
    ms: float = Field(ge=0, allow_inf_nan=False)


Message = Start | Renewal | Text | Played
_MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])


def parse(frame: str) -> Message:
    try:
        return _MESSAGE.validate_json(frame)
    except ValidationError as error:
        fault = error.errors()[0]
        if not fault["loc"]:
            raise Invalid("error.unknown_frame") from None
        raise invalid_fields([fault], skipped_places=1) from None
