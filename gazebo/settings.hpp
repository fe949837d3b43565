// What a world's SDF tells the plug-in. docs/reference/gazebo.md describes each element.
#pragma once

#include <gz/math/Color.hh>
#include <sdf/Element.hh>
#include <string>
#include <talus/adapter/options.hpp>

namespace talus::gazebo {

struct Settings {
    /// Throws `std::invalid_argument`, which names the element at fault.
    explicit Settings(const sdf::Element& plugin);

    Field makeField(double gravity) const;

    FieldOptions site{2, 2, 0.05};
    /// Row after row from the least y. Empty for a level site.
    std::vector<double> heights;
    talus_material material;
    CouplingOptions coupling;
    /// Scoped names of links or models. With no `touching`, every link that can move touches soil.
    std::vector<std::string> touching, carriers;
    gz::math::Color color;
    /// In Hz of simulated time. With 0 there is none.
    double drawRate = 20, publishRate = 20;
    /// Empty for the default.
    std::string topic;
};

}  // namespace talus::gazebo
