// Talus's shapes from Bullet's.
#ifndef TALUS_BULLET_SHAPES_HPP
#define TALUS_BULLET_SHAPES_HPP

#include <BulletCollision/Gimpact/btGImpactShape.h>
#include <LinearMath/btConvexHullComputer.h>

#include <string>

#include "../adapter/shape_list.hpp"
#include "convert.hpp"

namespace talus::detail::bullet {

/// A cylinder or capsule along Bullet's `axis`, as one along the field's up.
inline talus_pose laidAlong(int axis, const btTransform& place, const ShapeList& list) {
    btVector3 from(0, 0, 0), to(0, 0, 0);
    from[list.up] = to[axis] = 1;
    return poseOf(place * btTransform(shortestArcQuat(from, to)));
}

/// A polyhedron's corners, without the collision margin round them, or else points all over the shape.
inline btAlignedObjectArray<btVector3> outlineOf(const btConvexShape& shape) {
    // Bands of latitude. With these a round shape's hull is within 1% of its radius.
    constexpr int BANDS = 16;
    btAlignedObjectArray<btVector3> points;
    if (shape.isPolyhedral()) {
        const auto& polyhedron = static_cast<const btPolyhedralConvexShape&>(shape);
        for (int k = 0; k < polyhedron.getNumVertices(); ++k)
            polyhedron.getVertex(k, points.expand(btVector3(0, 0, 0)));
        // A convex mesh lists none.
        if (points.size() > 0) return points;
    }
    // The margin lies outside these, but the spheres of other shapes may be their margin.
    const bool isBare = shape.isPolyhedral() || shape.getShapeType() == CONE_SHAPE_PROXYTYPE;
    for (int band = 0; band <= BANDS; ++band) {
        for (int sector = 0; sector < 2 * BANDS; ++sector) {
            const btScalar down = SIMD_PI * btScalar(band) / BANDS, round = SIMD_PI * btScalar(sector) / BANDS;
            const btVector3 way(btSin(down) * btCos(round), btSin(down) * btSin(round), btCos(down));
            points.push_back(isBare ? shape.localGetSupportingVertexWithoutMargin(way)
                                    : shape.localGetSupportingVertex(way));
        }
    }
    return points;
}

inline void gatherHull(const btConvexShape& shape, const btTransform& place, ShapeList& list) {
    const btAlignedObjectArray<btVector3> points = outlineOf(shape);
    btConvexHullComputer hull;
    hull.compute(&points[0].x(), sizeof(btVector3), points.size(), 0, 0);
    for (int face = 0; face < hull.faces.size(); ++face) {
        const btConvexHullComputer::Edge* first = &hull.edges[hull.faces[face]];
        const int apex = first->getSourceVertex();
        for (auto* edge = first->getNextEdgeOfFace(); edge->getTargetVertex() != apex;
             edge = edge->getNextEdgeOfFace()) {
            for (int corner : {apex, edge->getSourceVertex(), edge->getTargetVertex()}) {
                list.addCorner(vectorOf(place * hull.vertices[corner]));
            }
        }
    }
}

inline void gatherMesh(const btConcaveShape& shape, const btTransform& place, ShapeList& list) {
    struct Gather : btTriangleCallback {
        Gather(const btTransform& at, ShapeList& into) : place(at), list(into) {}
        void processTriangle(btVector3* corners, int, int) override {
            for (int k = 0; k < 3; ++k) list.addCorner(vectorOf(place * corners[k]));
        }
        const btTransform& place;
        ShapeList& list;
    } gather(place, list);
    btVector3 least, most;
    shape.getAabb(btTransform::getIdentity(), least, most);
    shape.processAllTriangles(&gather, least, most);
}

inline void gatherShapes(const btCollisionShape& given, const btTransform& place, ShapeList& list) {
    const auto gatherChildren = [&](const auto& compound) {
        for (int child = 0; child < compound.getNumChildShapes(); ++child) {
            gatherShapes(*compound.getChildShape(child), place * compound.getChildTransform(child), list);
        }
    };
    const size_t corners = list.cornerCount();
    switch (given.getShapeType()) {
        case EMPTY_SHAPE_PROXYTYPE:
            return;
        case BOX_SHAPE_PROXYTYPE:
            return list.add(
                shape::box(vectorOf(static_cast<const btBoxShape&>(given).getHalfExtentsWithMargin()), poseOf(place)));
        case SPHERE_SHAPE_PROXYTYPE:
            return list.add(shape::sphere(static_cast<const btSphereShape&>(given).getRadius(), poseOf(place)));
        case CYLINDER_SHAPE_PROXYTYPE: {
            const auto& cylinder = static_cast<const btCylinderShape&>(given);
            const int axis = cylinder.getUpAxis();
            return list.add(shape::cylinder(cylinder.getRadius(), cylinder.getHalfExtentsWithMargin()[axis],
                                            laidAlong(axis, place, list)));
        }
        case CAPSULE_SHAPE_PROXYTYPE: {
            const auto& capsule = static_cast<const btCapsuleShape&>(given);
            return list.add(shape::capsule(capsule.getRadius(), capsule.getHalfHeight(),
                                           laidAlong(capsule.getUpAxis(), place, list)));
        }
        case COMPOUND_SHAPE_PROXYTYPE:
            return gatherChildren(static_cast<const btCompoundShape&>(given));
        case STATIC_PLANE_PROXYTYPE:
        case TERRAIN_SHAPE_PROXYTYPE:
            break;
        case GIMPACT_SHAPE_PROXYTYPE: {
            const auto& group = static_cast<const btGImpactShapeInterface&>(given);
            if (group.getGImpactShapeType() == CONST_GIMPACT_COMPOUND_SHAPE && group.childrenHasTransform()) {
                return gatherChildren(group);
            }
            [[fallthrough]];
        }
        default:
            if (given.isConvex()) gatherHull(static_cast<const btConvexShape&>(given), place, list);
            if (given.isConcave()) gatherMesh(static_cast<const btConcaveShape&>(given), place, list);
            if (list.cornerCount() > corners) return;
    }
    throw std::invalid_argument(std::string("the body has a ") + given.getName() +
                                " shape, which cannot dig: leave the body out, or set the attachment's `shapes`");
}

}  // namespace talus::detail::bullet

#endif
