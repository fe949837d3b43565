#include "settings.hpp"

#include <filesystem>

#include "elements.hpp"
#include "heightmap.hpp"

namespace talus::gazebo {
namespace {

/// The coupling's limit for a heightfield, which also keeps the drawing and the published heights in bounds.
constexpr double MOST_SAMPLES = 4096;

struct Preset {
    const char* name;
    uint32_t id;
    std::array<float, 3> color;
};
constexpr Preset PRESETS[] = {{"dry_sand", TALUS_PRESET_DRY_SAND, {0.76f, 0.66f, 0.48f}},
                              {"fine_sand", TALUS_PRESET_FINE_SAND, {0.84f, 0.76f, 0.58f}},
                              {"gravel", TALUS_PRESET_GRAVEL, {0.55f, 0.53f, 0.50f}},
                              {"loam", TALUS_PRESET_LOAM, {0.40f, 0.30f, 0.21f}},
                              {"stiff_clay", TALUS_PRESET_STIFF_CLAY, {0.62f, 0.42f, 0.30f}},
                              {"lunar_regolith", TALUS_PRESET_LUNAR_REGOLITH, {0.48f, 0.48f, 0.48f}},
                              {"road", TALUS_PRESET_ROAD, {0.60f, 0.57f, 0.52f}}};

constexpr std::pair<const char*, double talus_material::*> MATERIAL_VALUES[] = {
    {"density", &talus_material::density},
    {"repose_angle", &talus_material::repose_angle},
    {"cohesion", &talus_material::cohesion},
    {"friction_angle", &talus_material::friction_angle},
    {"swell", &talus_material::swell},
    {"bekker_n", &talus_material::bekker_n},
    {"bekker_kc", &talus_material::bekker_kc},
    {"bekker_kphi", &talus_material::bekker_kphi},
    {"traction_cohesion", &talus_material::traction_cohesion},
    {"traction_angle", &talus_material::traction_angle},
    {"shear_modulus", &talus_material::shear_modulus}};

void readMaterial(const sdf::Element& element, Settings& settings) {
    if (element.GetValue() && !sdf::trim(element.GetValue()->GetAsString()).empty()) {
        throw std::invalid_argument("<material> holds text: name a soil in its <preset>");
    }
    Elements given(element);
    std::vector<std::string> names;
    for (const Preset& preset : PRESETS) names.push_back(preset.name);
    const Preset& preset = PRESETS[given.choice("preset", names)];
    settings.material = material(preset.id);
    for (const auto& [name, value] : MATERIAL_VALUES) {
        settings.material.*value = given.number(name, settings.material.*value);
    }
    settings.color.Set(preset.color[0], preset.color[1], preset.color[2]);
    if (const auto rgb = given.numbers<3>("color")) {
        settings.color.Set(float((*rgb)[0]), float((*rgb)[1]), float((*rgb)[2]));
    }
    given.checkNoOthers();
}

void readSite(Elements& given, FieldOptions& site) {
    const auto size = given.numbers<2>("size").value_or(std::array{20.0, 20.0});
    const auto center = given.numbers<3>("center").value_or(Vector{});
    site.cell_size = given.number("cell_size", site.cell_size, 0.001, 100);
    const auto samplesIn = [&](double length) {
        const double samples = std::round(length / site.cell_size) + 1;
        if (samples >= 2 && samples <= MOST_SAMPLES) return uint32_t(samples);
        throw std::invalid_argument("each side of <size> must be from 1 to 4,095 times <cell_size>");
    };
    site.width = samplesIn(size[0]), site.height = samplesIn(size[1]);
    site.origin_x = center[0] - site.cell_size * (site.width - 1) / 2;
    site.origin_y = center[1] - site.cell_size * (site.height - 1) / 2;
    site.base_height = center[2];
    site.bank = given.flag("bank");
    site.model = given.flag("dynamic") ? TALUS_MODEL_DYNAMIC : TALUS_MODEL_STATIC;
    site.seed = given.whole("seed", 0, 0, UINT32_MAX);
}

std::vector<double> heightsOf(const sdf::Element& heightmap, const FieldOptions& site) {
    Elements given(heightmap);
    const std::optional<std::string> uri = given.text("uri");
    const double relief = given.number("height", 1, 0, 1e4);
    given.checkNoOthers();
    if (!uri) throw std::invalid_argument("<heightmap> needs a <uri>");
    const auto besideWorld = std::filesystem::path(heightmap.FilePath()).parent_path() / *uri;
    return readHeightmap(std::filesystem::exists(besideWorld) ? std::filesystem::absolute(besideWorld).string() : *uri,
                         relief, site);
}

}  // namespace

Settings::Settings(const sdf::Element& plugin) {
    Elements given(plugin);
    readSite(given, site);
    const sdf::ElementPtr heightmap = given.one("heightmap"), soil = given.one("material");
    readMaterial(soil ? *soil : *std::make_shared<sdf::Element>(), *this);
    for (const sdf::ElementPtr& name : given.all("touches")) touching.push_back(Elements::textOf(*name));
    for (const sdf::ElementPtr& name : given.all("carrier")) carriers.push_back(Elements::textOf(*name));
    coupling.coarsening = given.whole("coarsening", coupling.coarsening, 1, 64);
    coupling.collideBitmask = uint16_t(given.whole("collide_bitmask", coupling.collideBitmask, 1, UINT16_MAX));
    drawRate = given.number("draw_rate", drawRate, 0, 1e4);
    publishRate = given.number("publish_rate", publishRate, 0, 1e4);
    topic = given.text("topic").value_or("");
    given.checkNoOthers();
    if (heightmap) heights = heightsOf(*heightmap, site);
}

Field Settings::makeField(double gravity) const {
    FieldOptions options = site;
    options.gravity = gravity;
    if (heights.empty()) return Field(options, {material});
    return Field(options, array(heights.data(), options.width), {material});
}

}  // namespace talus::gazebo
