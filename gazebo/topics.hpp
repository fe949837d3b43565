// Publishes the heights, and each link's load and the soil's wrench on it.
#pragma once

#include <gz/msgs/double.pb.h>
#include <gz/msgs/image.pb.h>
#include <gz/msgs/wrench.pb.h>

#include <gz/transport/Node.hh>
#include <iomanip>

#include "roster.hpp"

namespace talus::gazebo {

class Topics {
public:
    explicit Topics(const std::string& prefix) : prefix_(prefix), heights_(advertise<gz::msgs::Image>("heights")) {
        if (!heights_) throw std::invalid_argument("<topic> is '" + prefix + "', which is no valid topic");
    }

    void publish(const Entities& world, const Field& field, const GazeboSoil& soil, std::chrono::nanoseconds time) {
        gz::msgs::Header header;
        header.mutable_stamp()->set_sec(time / std::chrono::seconds(1));
        header.mutable_stamp()->set_nsec(int32_t((time % std::chrono::seconds(1)).count()));
        if (heights_.HasConnections()) heights_.Publish(heightsOf(field, header));

        std::map<Entity, OfLink> present;
        for (Entity link : soil.bodies()) {
            const auto known = links_.find(link);
            OfLink& topics = present[link] = known != links_.end() ? known->second : advertiseFor(world, link);
            if (topics.load.HasConnections()) {
                gz::msgs::Double load;
                *load.mutable_header() = header, load.set_data(field.load(soil.id(link)).mass);
                topics.load.Publish(load);
            }
            if (topics.wrench.HasConnections()) {
                topics.wrench.Publish(wrenchOf(field.forces(soil.id(link)).total, header));
            }
        }
        links_ = std::move(present);
    }

private:
    using Publisher = gz::transport::Node::Publisher;
    struct OfLink {
        Publisher load, wrench;
    };

    template <class Message>
    Publisher advertise(const std::string& name) {
        return node_.Advertise<Message>(gz::transport::TopicUtils::AsValidTopic(prefix_ + "/" + name));
    }
    OfLink advertiseFor(const Entities& world, Entity link) {
        const std::string path = gz::sim::removeParentScope(gz::sim::scopedName(link, world, "/", false), "/");
        return {advertise<gz::msgs::Double>(path + "/load"), advertise<gz::msgs::Wrench>(path + "/wrench")};
    }

    static gz::msgs::Wrench wrenchOf(const talus_wrench& wrench, const gz::msgs::Header& header) {
        gz::msgs::Wrench message;
        *message.mutable_header() = header;
        for (const auto& [to, from] :
             {std::pair{message.mutable_force(), wrench.force}, {message.mutable_torque(), wrench.torque}}) {
            to->set_x(from[0]), to->set_y(from[1]), to->set_z(from[2]);
        }
        return message;
    }

    static gz::msgs::Image heightsOf(const Field& field, const gz::msgs::Header& header) {
        const talus_field_options site = field.options();
        gz::msgs::Image image;
        *image.mutable_header() = header;
        for (const auto& [key, value] :
             {std::pair{"origin_x", site.origin_x}, {"origin_y", site.origin_y}, {"cell_size", site.cell_size}}) {
            std::ostringstream text;
            text.imbue(std::locale::classic());
            text << std::setprecision(15) << value;
            gz::msgs::Header::Map& entry = *image.mutable_header()->add_data();
            entry.set_key(key), entry.add_value(text.str());
        }
        image.set_width(site.width), image.set_height(site.height), image.set_step(site.width * sizeof(float));
        image.set_pixel_format_type(gz::msgs::R_FLOAT32);
        std::vector<float> heights(size_t{site.width} * site.height);
        field.readHeights(field.grid(), buffer(heights.data(), site.width));
        image.set_data(reinterpret_cast<const char*>(heights.data()), heights.size() * sizeof(float));
        return image;
    }

    std::string prefix_;
    gz::transport::Node node_;
    Publisher heights_;
    std::map<Entity, OfLink> links_;
};

}  // namespace talus::gazebo
