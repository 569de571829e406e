"""Two rising notes."""

import io
import math
import struct
import wave

RATE = 22_050


def note(hertz: float, seconds: float) -> bytes:
    count = int(RATE * seconds)
    levels = (math.sin(math.tau * hertz * step / RATE) * (1 - step / count) for step in range(count))
    return b"".join(struct.pack("<h", round(level * 20_000)) for level in levels)


def wav() -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes(note(880, 0.07) + note(1320, 0.16))
    return file.getvalue()
