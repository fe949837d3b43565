// Draws the soil in the server's own scene, which its cameras and lidars see.
#pragma once

#include <gz/math/Color.hh>
#include <mutex>

#include "surfaces.hpp"

namespace talus::gazebo {

/// Its `draw` and `release` are for the rendering thread. Only the newest mesh of each piece waits for them.
class CameraView {
public:
    explicit CameraView(const gz::math::Color& color);
    ~CameraView();

    void show(const Pieces& changed);
    void draw();
    /// Before the scene is destroyed.
    void release();

private:
    struct Drawn;

    gz::math::Color color_;
    std::mutex mutex_;
    Pieces waiting_;
    std::unique_ptr<Drawn> drawn_;
};

}  // namespace talus::gazebo
