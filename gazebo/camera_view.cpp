#include "camera_view.hpp"

#include <atomic>
#include <gz/common/Image.hh>
#include <gz/common/Mesh.hh>
#include <gz/common/SubMesh.hh>
#include <gz/rendering/Material.hh>
#include <gz/rendering/Mesh.hh>
#include <gz/rendering/RenderingIface.hh>
#include <gz/rendering/Scene.hh>
#include <gz/rendering/Visual.hh>
#include <random>

namespace talus::gazebo {
namespace {

/// The side of the square over which the grain repeats, in metres.
constexpr double GRAIN_SPAN = 2;

/// A renderer caches by name.
std::string newName() {
    static std::atomic<uint64_t> count{0};
    return "talus_soil_" + std::to_string(count++);
}

std::shared_ptr<gz::common::Image> grainOf(const gz::math::Color& color) {
    constexpr unsigned SIDE = 256;
    constexpr float CONTRAST = 0.16f;
    std::minstd_rand random;
    std::vector<unsigned char> pixels;
    for (unsigned pixel = 0; pixel < SIDE * SIDE; ++pixel) {
        const float shade = 1 - CONTRAST * std::generate_canonical<float, 16>(random);
        for (float part : {color.R(), color.G(), color.B()}) pixels.push_back(uint8_t(255 * part * shade));
        pixels.push_back(255);
    }
    auto image = std::make_shared<gz::common::Image>();
    image->SetFromData(pixels.data(), SIDE, SIDE, gz::common::Image::RGBA_INT8);
    return image;
}

std::unique_ptr<gz::common::Mesh> meshOf(const SurfaceMesh& surface) {
    auto part = std::make_unique<gz::common::SubMesh>(newName());
    for (const talus_vertex& vertex : surface.vertices) {
        const auto& [x, y, z] = vertex.position;
        part->AddVertex(x, y, z);
        part->AddNormal(vertex.normal[0], vertex.normal[1], vertex.normal[2]);
        part->AddTexCoord(x / GRAIN_SPAN, y / GRAIN_SPAN);
    }
    for (const auto& triangle : surface.triangles) {
        for (uint32_t corner : triangle) part->AddIndex(corner);
    }
    auto mesh = std::make_unique<gz::common::Mesh>();
    mesh->SetName(part->Name());
    mesh->AddSubMesh(std::move(part));
    return mesh;
}

}  // namespace

struct CameraView::Drawn {
    struct Piece {
        std::unique_ptr<gz::common::Mesh> mesh;
        gz::rendering::MeshPtr geometry;
        gz::rendering::VisualPtr visual;
    };

    Drawn(gz::rendering::ScenePtr in, const gz::math::Color& color) : scene(in), material(in->CreateMaterial()) {
        material->SetDiffuse(gz::math::Color::White), material->SetSpecular(gz::math::Color::Black);
        material->SetRoughness(1), material->SetMetalness(0);
        material->SetTexture(newName(), grainOf(color));
    }

    void replace(uint64_t id, const SurfaceMesh* surface) {
        if (const auto old = pieces.extract(id)) scene->DestroyVisual(old.mapped().visual);
        if (!surface || surface->triangles.empty()) return;
        Piece piece{meshOf(*surface), nullptr, scene->CreateVisual()};
        gz::rendering::MeshDescriptor descriptor(piece.mesh.get());
        // Ogre frees a mesh only if its descriptor has its name.
        descriptor.meshName = piece.mesh->Name();
        piece.geometry = scene->CreateMesh(descriptor);
        if (!piece.geometry) return scene->DestroyVisual(piece.visual);
        piece.geometry->SetMaterial(material, false);
        destroyMaterialsSince(piece.visual->Id());
        piece.visual->AddGeometry(piece.geometry);
        scene->RootVisual()->AddChild(piece.visual);
        pieces[id] = std::move(piece);
    }

    /// The renderer makes a material for each new mesh, and neither frees nor returns it. It is named by its id,
    /// and ids count down.
    void destroyMaterialsSince(unsigned id) {
        constexpr unsigned IDS_FOR_A_MESH = 4;
        for (unsigned later = 1; later <= IDS_FOR_A_MESH; ++later) {
            const std::string name = scene->Name() + "::Material(" + std::to_string(id - later) + ")";
            if (scene->MaterialRegistered(name)) scene->DestroyMaterial(scene->Material(name));
        }
    }

    gz::rendering::ScenePtr scene;
    gz::rendering::MaterialPtr material;
    std::map<uint64_t, Piece> pieces;
};

CameraView::CameraView(const gz::math::Color& color) : color_(color) {}
CameraView::~CameraView() = default;

void CameraView::show(const Pieces& changed) {
    const std::lock_guard lock(mutex_);
    for (const auto& [id, surface] : changed) waiting_[id] = surface;
}

void CameraView::draw() {
    if (!drawn_) {
        const gz::rendering::ScenePtr scene = gz::rendering::sceneFromFirstRenderEngine();
        if (!scene) return;
        drawn_ = std::make_unique<Drawn>(scene, color_);
    }
    std::unique_lock lock(mutex_);
    const Pieces changed = std::exchange(waiting_, {});
    lock.unlock();
    for (const auto& [id, surface] : changed) drawn_->replace(id, surface.get());
}

void CameraView::release() { drawn_.reset(); }

}  // namespace talus::gazebo
