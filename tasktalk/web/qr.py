"""Lays out QR codes for the page, which would otherwise need a library of its own."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tasktalk.web.caller import Caller

routes = APIRouter(tags=["devices"])


class Address(BaseModel):
    url: Annotated[str, Field(max_length=400, pattern=r"^[!-~]+$")]


class QrCode(BaseModel):
    rows: list[str] = Field(description="1 for each dark square, and 0 for each light one")


@routes.post("/qr")
def lay_out(body: Address, _: Caller) -> QrCode:
    """It stores nothing. It is a POST to keep a link's code out of the URL."""
    import segno

    return QrCode(rows=["".join(map(str, row)) for row in segno.make_qr(body.url).matrix_iter()])
