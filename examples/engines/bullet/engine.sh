compile() {
    needs "Bullet (Debian: libbullet-dev pkg-config)" pkg-config --exists bullet
    # shellcheck disable=SC2046
    "${CXX:-c++}" "$1" -o "$2" "${@:3}" $(pkg-config --cflags --libs bullet | sed 's/-I/-isystem /g')
}
