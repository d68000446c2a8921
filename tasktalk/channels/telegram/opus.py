"""Encodes speech as Opus in Ogg, the only format that Telegram shows as a voice note."""

import io

import av

RATE_HZ = 48_000
BITS_PER_SEC = 32_000


def from_wav(wav: bytes) -> bytes:
    ogg = io.BytesIO()
    with av.open(io.BytesIO(wav), "r", "wav") as source, av.open(ogg, "w", "ogg") as target:
        stream = target.add_stream("libopus", RATE_HZ, layout="mono", bit_rate=BITS_PER_SEC)
        assert isinstance(stream, av.AudioStream)
        for frame in [*source.decode(audio=0), None]:  # None flushes the encoder
            target.mux(stream.encode(frame))
    return ogg.getvalue()
