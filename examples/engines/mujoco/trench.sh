source "$(dirname "$0")/engine.sh"
