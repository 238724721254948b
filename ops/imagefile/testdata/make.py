"""Writes the test images, with writers other than ours.

It needs tifffile, imagecodecs and Pillow, and the commands of libtiff and libjpeg-turbo.
The tests know the pixels from the same formula as `pattern`.
"""

import os
import subprocess

import numpy as np
import tifffile
from PIL import Image


def pattern(channels, dtype, gain=1, offset=0):
    c, y, x = np.mgrid[:channels, :18, :21]
    return ((3 * x + 5 * y + 20 * c) * gain + offset).astype(dtype)


def write(name, array, photometric="minisblack", compression="zlib", **options):
    tifffile.imwrite(name, array, photometric=photometric, compression=compression, **options)


def run(command):
    subprocess.run(command, shell=True, check=True)


def last(array):
    return np.moveaxis(array, 0, -1)


write("int8-packbits.tif", pattern(1, "i1", 1, -100)[0], compression="packbits", rowsperstrip=5)
write("int16-big-endian.tif", pattern(1, "i2", 100, -9000)[0], byteorder=">", compression="lzw", predictor=True)
write("int32-tiles.tif", pattern(1, "i4", 1, 2**30)[0], tile=(16, 16), predictor=True)
write("uint12.tif", pattern(1, "u2", 27)[0], compression=None, bitspersample=12)
write("float16.tif", pattern(1, "f2", 0.25, -8)[0])
write("float32-predictor.tif", last(pattern(3, "f4", 0.25, -8)), "rgb", predictor=True)
write("float64-bigtiff-zstd.tif", pattern(1, "f8", 0.25, -8)[0], compression="zstd", bigtiff=True, byteorder=">")
write("two-samples.tif", last(pattern(2, "u2", 100)), planarconfig="contig")
write("four-planes.tif", pattern(4, "u2", 100), "rgb", planarconfig="separate", tile=(16, 16))
write("imagej-channels.tif", pattern(2, "u2", 100), imagej=True, metadata={"axes": "CYX"})
write("ome-channels.tif", pattern(5, "u2", 100), ome=True, metadata={"axes": "CYX"})
write("array-channels.tif", pattern(2, "u2", 100), metadata={"axes": "CYX"})
write("turned.tif", np.rot90(pattern(1, "f4")[0]), extratags=[(274, "H", 1, 6)])
with tifffile.TiffWriter("thumbnail.tif") as file:
    file.write(pattern(1, "u1")[0, ::4, ::4], subfiletype=1, metadata=None)
    file.write(pattern(1, "u1")[0], compression="zlib", metadata=None)

zeros = np.zeros((3, 2, 2), "u1")
write("imagej-slices.tif", zeros, imagej=True, metadata={"axes": "ZYX"})
write("ome-times.tif", zeros, ome=True, metadata={"axes": "TYX"})
write("pages.tif", zeros, metadata=None)
write("lzma.tif", zeros[0], compression="lzma")
write("complex.tif", zeros[0].astype("c8"))

colour = Image.fromarray(last(pattern(3, "u1")))
colour.save("plain.ppm")
colour.save("plain.tif")
run("tiffcp -c jpeg:95 -r 16 plain.tif jpeg-ycbcr.tif")
run("tiffcp -c jpeg:r:95 -t -w 16 -l 16 plain.tif jpeg-rgb.tif")
run("tiffcp -c lzw:2 -p separate plain.tif three-planes.tif")
light = pattern(1, "u1")[0] % 7 < 2
write("plain.tif", light, compression=None)
run("tiffcp -c g3 -r 8 plain.tif group3.tif")
run("tiffcp -c g4 plain.tif group4.tif")
write("plain.tif", ~light, "miniswhite", compression=None)
run("tiffcp -c g4 -f lsb2msb plain.tif group4-white-is-zero.tif")

Image.fromarray(np.random.default_rng(1).integers(0, 256, (18, 21, 3), "u1")).save("plain.ppm")
run("cjpeg -quality 60 -sample 2x2 plain.ppm > baseline.jpg")
run("jpegtran -progressive -restart 2B baseline.jpg > progressive-restarts.jpg")
run("echo '0; 1; 2;' | jpegtran -scans /dev/stdin -restart 1 baseline.jpg > three-scans-restarts.jpg")
run("jpegtran -arithmetic baseline.jpg > arithmetic.jpg")
os.remove("plain.ppm")
os.remove("plain.tif")
