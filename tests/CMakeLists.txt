# This folder's targets.
