// Bullet's bodies and constraints as the links and joints of a mechanism.
#ifndef TALUS_BULLET_LINKS_HPP
#define TALUS_BULLET_LINKS_HPP

#include "convert.hpp"

namespace talus::detail::bullet {

inline bool isDynamic(const btRigidBody& body) { return !body.isStaticOrKinematicObject() && body.getInvMass() > 0; }
inline Six velocityOf(const btRigidBody& body) { return sixOf(body.getLinearVelocity(), body.getAngularVelocity()); }

inline Link linkOf(const btRigidBody& body) {
    Link link{poseOf(body.getCenterOfMassTransform()), velocityOf(body), {}, {}, isDynamic(body)};
    if (!link.isDynamic) return link;
    const btVector3 &moves = body.getLinearFactor(), &turns = body.getAngularFactor();
    const btMatrix3x3& inverse = body.getInvInertiaTensorWorld();
    for (int row = 0; row < 3; ++row) {
        link.mobility[row][row] = moves[row] * body.getInvMass();
        for (int column = 0; column < 3; ++column) {
            const double mean = (double(inverse[row][column]) + inverse[column][row]) / 2;
            link.mobility[3 + row][3 + column] = turns[row] * turns[column] * mean;
        }
    }
    // The sums of the host's forces already have the factors in them.
    link.acceleration = sixOf(body.getGravity() * moves + body.getTotalForce() * body.getInvMass(),
                              inverse * body.getTotalTorque() * turns);
    return link;
}

struct Joint {
    btRigidBody *first, *second;
    btTypedConstraint* constraint;
    const btContactSolverInfo* solver;

    bool isDynamic(const btRigidBody* body) const { return bullet::isDynamic(*body); }
    Six velocityOf(const btRigidBody* body) const { return bullet::velocityOf(*body); }

    /// The solver's own rows, less those of limits and motors. A motor that is foreseen makes a stalled arm shake,
    /// since its force then answers the soil's.
    std::vector<Lock> locks(double dt) const {
        btTypedConstraint::btConstraintInfo1 size{};
        constraint->getInfo1(&size);
        if (size.m_numConstraintRows <= 0) return {};
        std::vector<Row> rows(size_t(size.m_numConstraintRows));
        for (Row& row : rows) row.softness = solver->m_globalCfm;
        Row& row = rows[0];
        btTypedConstraint::btConstraintInfo2 info{};
        info.fps = btScalar(1 / dt), info.erp = solver->m_erp;
        info.m_J1linearAxis = row.alongFirst, info.m_J1angularAxis = row.aboutFirst;
        info.m_J2linearAxis = row.alongSecond, info.m_J2angularAxis = row.aboutSecond;
        info.rowskip = sizeof(Row) / sizeof(btScalar);
        info.m_constraintError = &row.speed, info.cfm = &row.softness;
        info.m_lowerLimit = &row.least, info.m_upperLimit = &row.most;
        info.m_numIterations = solver->m_numIterations, info.m_damping = solver->m_damping;
        constraint->getInfo2(&info);

        std::vector<Lock> found;
        for (const Row& it : rows) {
            const bool hasLeast = it.least > -SIMD_INFINITY, hasMost = it.most < SIMD_INFINITY;
            // Only the older spring constraint gives a spring the even bounds of a motor.
            const bool isMotor =
                hasMost && it.least == -it.most && constraint->getConstraintType() != D6_SPRING_CONSTRAINT_TYPE;
            if (hasLeast != hasMost || isMotor) continue;
            found.push_back({sixOf(it.alongFirst, it.aboutFirst), sixOf(it.alongSecond, it.aboutSecond), it.speed});
            if (hasMost) found.back().leastImpulse = it.least, found.back().mostImpulse = it.most;
        }
        return found;
    }

private:
    /// Some constraints write each axis as a whole btVector3.
    struct alignas(btVector3) Row {
        btScalar alongFirst[4]{}, aboutFirst[4]{}, alongSecond[4]{}, aboutSecond[4]{};
        btScalar speed = 0, softness = 0, least = -SIMD_INFINITY, most = SIMD_INFINITY;
    };
};

inline std::vector<Joint> jointsOf(btDiscreteDynamicsWorld& world) {
    std::vector<Joint> joints;
    for (int index = 0; index < world.getNumConstraints(); ++index) {
        btTypedConstraint* it = world.getConstraint(index);
        if (it->isEnabled()) joints.push_back({&it->getRigidBodyA(), &it->getRigidBodyB(), it, &world.getSolverInfo()});
    }
    return joints;
}

}  // namespace talus::detail::bullet

#endif
