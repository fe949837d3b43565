source "$(dirname "$0")/python.inc"
