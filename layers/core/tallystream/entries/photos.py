from tallystream.photos.service import read, upload_address

__all__ = ["read", "upload_address"]
