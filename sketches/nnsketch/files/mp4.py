"""Writing an MP4 a frame at a time, in the form that slide programs play: H.264, 4:2:0."""

from collections.abc import Iterable
from typing import IO

import numpy as np
from PIL.Image import Image

FRAMES_A_SECOND = 30
OPTIONS = {
    "preset": "veryfast",
    "crf": "18",  # fine enough for small text
    # Players guess at colours that are not labelled, and do not all guess alike.
    "x264-params": "colormatrix=bt709:colorprim=bt709:transfer=iec61966-2-1",
}


def write_mp4(file: IO[bytes], pictures: Iterable[Image], size: tuple[int, int]) -> None:
    """Both sides must be even."""
    import av

    with av.open(file, "w", "mp4") as film:
        stream = film.add_stream("h264", FRAMES_A_SECOND, OPTIONS)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = *size, "yuv420p"
        for picture in pictures:
            frame = av.VideoFrame.from_ndarray(np.asarray(picture), "rgb24")
            film.mux(stream.encode(frame.reformat(format="yuv420p", dst_colorspace="ITU709")))
        film.mux(stream.encode())
