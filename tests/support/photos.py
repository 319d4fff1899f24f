"""Pictures to upload, and the uploading."""

import io

import httpx
from PIL import Image

from tests.support.site import ok


def picture(format="JPEG", size=(60, 40), mode="RGB", **options):
    return saved(Image.new(mode, size, "green"), format, **options)


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def opened(response):
    assert response.status_code == 200, response.text
    return Image.open(io.BytesIO(response.content))


def send(form, content):
    return httpx.post(form["url"], data=form["fields"], files={"file": content}, trust_env=False)


def uploaded(post, content=None, content_type="image/jpeg"):
    """The photo's path. `post` sends to the route that gives out forms."""
    form = ok(post("/photos", {"content_type": content_type}), 201)
    assert send(form, content or picture()).is_success
    return form["photo"]
