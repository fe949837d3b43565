//! Freezes the quiet grains of a host's own pool away from moving objects.
