"""The files of OpenCV's ``EigenFaceRecognizer``, read and written by its own FileStorage.

FileStorage is given text rather than a path: it takes a "?" in a path for an option, cannot open
every Unicode path, and would neither write atomically nor keep the file private.
"""
