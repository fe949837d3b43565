// The bodies of a soil check as MJCF. Other engines join free bodies, and here they are a tree.
#pragma once

#include <sstream>
#include <string>

#include "../common/soil_rig.hpp"

struct Part {
    enum Joint { FREE, WELD, HINGE, SLIDE, DRIVEN, MOCAP };

    Solid solid;
    Point at;
    double mass;
    Joint joint;
    /// Its index, or −1 for the world.
    int parent = -1;
    Motor motor{};
    double stiffness = 0, damping = 0, friction = FRICTION;
    Point velocity{};
    bool isRemoved = false;
};

/// The contact types: of all that collides, and of what stands on the heightfield.
constexpr int SOLID = 1, STANDS = 2;

class ModelText {
public:
    /// With a heightfield over the field, which has a sample at every one in `coarsening`, unless that is 0.
    ModelText(const std::vector<Part>& parts, const talus_field_options& field, uint32_t coarsening) : parts_(parts) {
        world_.precision(17), assets_.precision(17);
        for (size_t index = 0; index < parts.size(); ++index) {
            if (parts[index].parent < 0) addBody(index, {});
        }
        if (coarsening == 0) return;
        // Its range is fixed, and a pour stands tall for a moment.
        constexpr double BELOW = 4, ABOVE = 150;
        const uint32_t columns = (field.width - 1) / coarsening, rows = (field.height - 1) / coarsening;
        const double x = columns * coarsening * field.cell_size / 2, y = rows * coarsening * field.cell_size / 2;
        assets_ << "<hfield name='ground' ncol='" << columns + 1 << "' nrow='" << rows + 1 << "' size='" << x << ' ' << y
                << ' ' << BELOW + ABOVE << " 1'/>";
        world_ << "<geom name='ground' type='hfield' hfield='ground' contype='0' conaffinity='" << STANDS << "' pos='"
               << text({field.origin_x + x, field.origin_y + y, field.base_height - BELOW}) << "'/>";
    }

    std::string whole() const {
        return "<mujoco><option integrator='implicitfast'/><size memory='100M'/><asset>" + assets_.str() +
               "</asset><worldbody>" + world_.str() + "</worldbody></mujoco>";
    }

private:
    static std::string text(const Point& point) {
        std::ostringstream out;
        out.precision(17);
        out << point[0] << ' ' << point[1] << ' ' << point[2];
        return out.str();
    }

    void addBody(size_t index, const Point& origin) {
        const Part& part = parts_[index];
        if (part.isRemoved) return;
        // So heavy that no force of a check changes its speed.
        constexpr double UNSTOPPABLE = 1e8;
        const auto [x, y, z] = part.solid.half;
        const double mass = part.joint == Part::DRIVEN ? UNSTOPPABLE : std::max(part.mass, 1e-3), third = mass / 3;
        world_ << "<body name='" << index << "' pos='"
               << text({part.at[0] - origin[0], part.at[1] - origin[1], part.at[2] - origin[2]}) << "' mocap='"
               << (part.joint == Part::MOCAP ? "true" : "false") << "' gravcomp='" << (part.joint == Part::DRIVEN)
               << "'><inertial pos='0 0 0' mass='" << mass << "' diaginertia='"
               << text({third * (y * y + z * z), third * (x * x + z * z), third * (x * x + y * y)}) << "'/>";
        if (part.joint == Part::FREE || part.joint == Part::DRIVEN) world_ << "<freejoint/>";
        if (part.joint == Part::SLIDE)
            world_ << "<joint type='slide' stiffness='" << part.stiffness << "' damping='" << part.damping << "'/>";
        // A motor is a rotor that keeps its speed, and a clutch that slips at the motor's torque.
        if (part.motor.mostTorque > 0) world_ << "<joint axis='0 1 0' armature='" << UNSTOPPABLE << "'/>";
        // Without some damping, MuJoCo cannot step a taut chain of light links at 60 Hz.
        if (part.joint == Part::HINGE)
            world_ << "<joint axis='0 1 0' damping='" << (part.motor.mostTorque > 0 ? 0 : 1) << "' frictionloss='" << part.motor.mostTorque
                   << "' solimpfriction='0.9999 0.9999 0.001'/>";
        addGeoms(index);
        for (size_t child = 0; child < parts_.size(); ++child) {
            if (parts_[child].parent == int(index)) addBody(child, part.at);
        }
        world_ << "</body>";
    }

    void addGeoms(size_t index) {
        const auto& [form, half] = parts_[index].solid;
        const auto [x, y, z] = half;
        const auto geom = [&](const char* type, const Point& size, const std::string& more = "") {
            world_ << "<geom type='" << type << "' size='" << text(size) << "' friction='" << parts_[index].friction
                   << "' contype='" << (SOLID | STANDS) << "' " << more << "/>";
        };
        const auto mesh = [&](const std::vector<Point>& corners) {
            assets_ << "<mesh name='" << index << "' vertex='";
            for (const Point& corner : corners) assets_ << text(corner) << ' ';
            assets_ << "'/>";
            geom("mesh", half, "mesh='" + std::to_string(index) + "'");
        };
        std::vector<Point> cone{{0, y, 0}};
        switch (form) {
            case Form::BOX:
                return geom("box", half);
            case Form::HULL:
            case Form::MESH:
                return mesh(cornersOfBox(half));
            case Form::COMPOUND:
                geom("box", {y, x / 2, z}, "euler='0 0 90' pos='" + text({x / 2, 0, 0}) + "'");
                return geom("box", {x / 2, y, z}, "pos='" + text({-x / 2, 0, 0}) + "'");
            case Form::SPHERE:
                return geom("sphere", half);
            case Form::CYLINDER:
                return geom("cylinder", half, "zaxis='0 1 0'");
            case Form::CAPSULE:
                return geom("capsule", {x, y - x, 0}, "zaxis='0 1 0'");
            case Form::CONE:
                for (int side = 0; side < 24; ++side)
                    cone.push_back({x * std::cos(side * M_PI / 12), -y, x * std::sin(side * M_PI / 12)});
                return mesh(cone);
            case Form::BIN:
                for (const Plate& plate : platesOfBin(half)) geom("box", plate.half, "pos='" + text(plate.center) + "'");
                return;
            case Form::PLANE:
                return geom("plane", {1, 1, 1});
            case Form::NOTHING:
                return;
        }
    }

    const std::vector<Part>& parts_;
    std::ostringstream world_, assets_;
};
