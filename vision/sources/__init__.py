"""Where frames come from: files and cameras, behind one interface."""

from vision.sources.base import Problem, Source, SourceError
from vision.sources.files import open_path
from vision.sources.pictures import Pictures
from vision.sources.video import VideoFile

__all__ = ["Pictures", "Problem", "Source", "SourceError", "VideoFile", "open_path"]
