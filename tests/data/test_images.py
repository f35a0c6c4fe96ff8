"""Folders of images and CIFAR-10's files, against Pillow."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.data.tables import inspect, probe, refusal, save


def pixels(path, side):
    probe("pixels", path, "pixels.raw", side)
    return np.fromfile("pixels.raw", np.uint8).reshape(-1, side, side, 3).astype(int)


def picture(width, height, seed=0):
    """Smooth, as photographs are."""
    coarse = np.random.default_rng(seed).integers(0, 256, (5, 5, 3), np.uint8)
    return Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC)


def difference(file, side):
    image = ImageOps.exif_transpose(Image.open(file)).convert("RGB")
    expected = ImageOps.fit(image, (side, side), Image.Resampling.BILINEAR)
    return np.abs(pixels(file, side)[0] - np.asarray(expected))


def folder(*names):
    for seed, name in enumerate(names):
        Path("set", name).parent.mkdir(parents=True, exist_ok=True)
        picture(8, 8, seed).save(Path("set", name))
    return "set"


@pytest.mark.parametrize("size", [(32, 32), (100, 60), (45, 301), (8, 8), (1, 1)])
def test_any_size_is_scaled_and_cropped_as_pillow_does(size):
    picture(*size).save("a.png")
    assert difference("a.png", 32).max() <= 2


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.png", mode) for mode in ("1", "L", "P", "RGBA")]
    + [("a.jpg", mode) for mode in ("RGB", "L", "CMYK")],
)
def test_every_colour_mode_becomes_rgb(name, mode):
    picture(32, 32).convert(mode).save(name)
    assert difference(name, 32).max() <= 2


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_large_photograph_is_turned_upright(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    picture(640, 480).save("a.jpg", exif=exif, quality=95)
    assert difference("a.jpg", 32).mean() < 2


def test_subfolders_are_classes_and_other_files_are_reported():
    folder(
        "zip/cat/1.png", "zip/cat/old/2.JPG", "zip/Dog/3.jpeg", "zip/dog /4.png", "zip/dog/5.gif"
    )
    save("set/zip/cat/.DS_Store", "")
    result = inspect("set")
    assert {name.lower(): count for name, count in result["classes"].items()} == {
        "cat": 2,
        "dog": 2,
    }
    assert "1 file" in result["notes"][0]


def test_train_and_test_folders_are_parts_unless_they_are_classes():
    folder("train/cat/1.png", "train/dog/2.png", "test/cat/3.png")
    assert inspect("set")["classes"] == {"cat": 2, "dog": 1}
    Path("set").rename("parts")
    assert inspect(folder("train/1.png", "bus/2.png"))["classes"] == {"bus": 1, "train": 1}


@pytest.mark.parametrize("name", ["a.png", "a.jpg"])
def test_a_damaged_image_is_named(name):
    picture(200, 200).save(name)
    save(name, Path(name).read_bytes()[:900])
    assert name in probe("pixels", name, "pixels.raw", 32, status=2).stderr


def test_a_folder_without_images_is_refused():
    Path("empty").mkdir()
    assert "no PNG or JPEG" in refusal("empty")


def test_cifar_10_records():
    planes = np.random.default_rng(0).integers(0, 256, (3, 3, 32, 32), np.uint8)
    content = b"".join(bytes([i]) + image.tobytes() for i, image in enumerate(planes))
    Path("cifar").mkdir()
    save("cifar/data_batch_1.bin", content)
    assert inspect("cifar")["classes"] == {"airplane": 1, "automobile": 1, "bird": 1}
    assert (pixels("cifar", 32) == planes.transpose(0, 2, 3, 1)).all()
    save("cifar/test_batch.bin", content[:-1])
    assert "test_batch.bin is cut short" in refusal("cifar")
