// Draws the soil in Gazebo's GUI, which is another process, as markers.
#pragma once

#include <gz/msgs/marker.pb.h>

#include <condition_variable>
#include <gz/math/Color.hh>
#include <gz/transport/Node.hh>
#include <thread>

#include "surfaces.hpp"

namespace talus::gazebo {

/// It has its own thread, so that neither looking for a GUI nor a slow one holds up the simulation.
class MarkerView {
public:
    MarkerView(const std::string& name, const gz::math::Color& color) : name_(name), color_(color) {}
    ~MarkerView() {
        std::unique_lock lock(mutex_);
        isOver_ = true;
        lock.unlock();
        wake_.notify_one();
        thread_.join();
    }

    void show(const Pieces& changed) {
        const std::lock_guard lock(mutex_);
        for (const auto& [id, surface] : changed) newest_[id] = surface, unsent_.insert(id);
    }

private:
    static constexpr char SERVICE[] = "/marker";
    static constexpr std::chrono::milliseconds PERIOD{50};

    void run() {
        gz::transport::Node node;
        std::string lastViewer;
        while (true) {
            std::vector<gz::transport::ServicePublisher> viewers;
            node.ServiceInfo(SERVICE, viewers);
            std::unique_lock lock(mutex_);
            if (wake_.wait_for(lock, PERIOD, [&] { return isOver_; })) return;
            if (viewers.empty()) continue;
            // A GUI that has just been opened needs all of it.
            const bool isNew = std::exchange(lastViewer, viewers[0].NUuid()) != viewers[0].NUuid();
            Pieces due = isNew ? newest_ : Pieces();
            for (uint64_t id : std::exchange(unsent_, {})) due[id] = newest_[id];
            lock.unlock();
            for (const auto& [id, surface] : due) node.Request(SERVICE, markerOf(id, surface.get()));
        }
    }

    /// A piece that has gone is left empty, since deleting a marker that was never drawn gets a warning.
    gz::msgs::Marker markerOf(uint64_t id, const SurfaceMesh* surface) const {
        gz::msgs::Marker marker;
        // An id of 0 asks for a random one.
        marker.set_ns(name_), marker.set_id(id + 1);
        marker.set_action(gz::msgs::Marker::ADD_MODIFY), marker.set_type(gz::msgs::Marker::TRIANGLE_LIST);
        gz::msgs::Material& material = *marker.mutable_material();
        material.set_lighting(true);
        for (gz::msgs::Color* color : {material.mutable_ambient(), material.mutable_diffuse()}) {
            // The GUI takes a colour as linear light.
            constexpr float GAMMA = 2.2f;
            color->set_r(std::pow(color_.R(), GAMMA)), color->set_g(std::pow(color_.G(), GAMMA));
            color->set_b(std::pow(color_.B(), GAMMA)), color->set_a(1);
        }
        if (!surface) {
            // The GUI keeps the old points if it is given none.
            for (int corner = 0; corner < 3; ++corner) marker.add_point();
            return marker;
        }
        for (const auto& triangle : surface->triangles) {
            for (uint32_t corner : triangle) {
                const auto& [x, y, z] = surface->vertices[corner].position;
                gz::msgs::Vector3d& point = *marker.add_point();
                point.set_x(x), point.set_y(y), point.set_z(z);
            }
        }
        return marker;
    }

    std::string name_;
    gz::math::Color color_;
    std::mutex mutex_;
    std::condition_variable wake_;
    Pieces newest_;
    std::set<uint64_t> unsent_;
    bool isOver_ = false;
    std::thread thread_{[this] { run(); }};
};

}  // namespace talus::gazebo
