// Bullet's rigid bodies and their constraints as a coupling's links and constraints.
#ifndef TALUS_BULLET_LINKS_HPP
#define TALUS_BULLET_LINKS_HPP

#include "convert.hpp"

namespace talus::detail::bullet {

inline bool isDynamic(const btRigidBody& body) { return !body.isStaticOrKinematicObject() && body.getInvMass() > 0; }

/// Bullet takes a kinematic body's pose from its motion state, as the next step begins.
inline btTransform placeOf(const btRigidBody& body) {
    btTransform place = body.getCenterOfMassTransform();
    if (body.isKinematicObject() && body.getMotionState() && body.getActivationState() != ISLAND_SLEEPING) {
        body.getMotionState()->getWorldTransform(place);
    }
    return place;
}

inline void putInverseInertia(Link& link, const btMatrix3x3& inverse, const btVector3& turns) {
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            const double mean = (double(inverse[row][column]) + inverse[column][row]) / 2;
            link.inverse_inertia[3 * row + column] = turns[row] * turns[column] * mean;
        }
    }
}

/// Damping and the gyroscopic torque change slowly, and are left to be inferred.
inline Link linkOf(const btRigidBody& body) {
    Link link;
    link.id = uint32_t(body.getWorldArrayIndex());
    put(link.position, body.getCenterOfMassPosition());
    put(link.velocity, body.getLinearVelocity()), put(link.angular_velocity, body.getAngularVelocity());
    if (!isDynamic(body)) return link;
    put(link.inverse_mass, body.getLinearFactor() * body.getInvMass());
    putInverseInertia(link, body.getInvInertiaTensorWorld(), body.getAngularFactor());
    put(link.wrench.force, body.getGravity() / body.getInvMass() + body.getTotalForce());
    put(link.wrench.torque, body.getTotalTorque());
    return link;
}

/// One row of Bullet's solver. Some constraints write each axis as a whole btVector3.
struct alignas(btVector3) SolverRow {
    /// Along and about, for the first body and then the second.
    btScalar axes[4][4]{};
    btScalar speed = 0, softness = 0, least = -SIMD_INFINITY, most = SIMD_INFINITY;

    btVector3 axis(int which) const { return {axes[which][0], axes[which][1], axes[which][2]}; }

    /// The speed that a unit of its impulse gives one of its bodies.
    double mobility(const btRigidBody& body, int side) const {
        const btVector3 along = axis(2 * side), about = axis(2 * side + 1);
        return body.getInvMass() * along.length2() + about.dot(body.getInvInertiaTensorWorld() * about);
    }
};

inline std::vector<SolverRow> rowsOf(btTypedConstraint& constraint, const btContactSolverInfo& solver, double dt) {
    btTypedConstraint::btConstraintInfo1 size{};
    constraint.getInfo1(&size);
    if (size.m_numConstraintRows <= 0) return {};
    std::vector<SolverRow> rows(size_t(size.m_numConstraintRows));
    for (SolverRow& row : rows) row.softness = solver.m_globalCfm;
    SolverRow& row = rows[0];
    btTypedConstraint::btConstraintInfo2 info{};
    info.fps = btScalar(1 / dt), info.erp = solver.m_erp;
    info.m_J1linearAxis = row.axes[0], info.m_J1angularAxis = row.axes[1];
    info.m_J2linearAxis = row.axes[2], info.m_J2angularAxis = row.axes[3];
    info.rowskip = sizeof(SolverRow) / sizeof(btScalar);
    info.m_constraintError = &row.speed, info.cfm = &row.softness;
    info.m_lowerLimit = &row.least, info.m_upperLimit = &row.most;
    info.m_numIterations = solver.m_numIterations, info.m_damping = solver.m_damping;
    constraint.getInfo2(&info);
    return rows;
}

/// Adds the solver's own rows: those of the joint, and of its motors, limits and springs.
inline void addConstraint(btTypedConstraint& joint, const std::array<uint32_t, 2>& links,
                          const btContactSolverInfo& solver, double dt, Machines& machines) {
    // A spring may ask for an infinite speed, so that its force is always at a bound.
    constexpr double FASTEST = 1e6;
    // With any bound a row gets no reaction from the coupling, so Bullet sees all of a force that its host watches.
    constexpr double WATCHED = 1e18;
    const auto forceOf = [dt](btScalar impulse) {
        return std::fabs(impulse) < SIMD_INFINITY ? impulse / dt : impulse * HUGE_VAL;
    };
    const bool isWatched = joint.getJointFeedback() || joint.needsFeedback();
    const double strongest = (std::min)(forceOf(joint.getBreakingImpulseThreshold()), isWatched ? WATCHED : HUGE_VAL);
    for (const SolverRow& row : rowsOf(joint, solver, dt)) {
        Constraint made;
        made.term_count = 0, made.speed = std::clamp(double(row.speed), -FASTEST, FASTEST);
        made.least = (std::max)(forceOf(row.least), -strongest);
        made.most = (std::max)((std::min)(forceOf(row.most), strongest), made.least);
        const double mobility = row.mobility(joint.getRigidBodyA(), 0) + row.mobility(joint.getRigidBodyB(), 1);
        if (row.softness > 0) made.damping = 1 / (row.softness * mobility * dt);
        machines.constraints.push_back(made);
        for (uint32_t term = 0; term < 12; ++term) {
            const double weight = row.axes[term / 3][term % 3];
            if (weight != 0) machines.addTerm(TALUS_TERM_LINK, links[term / 6], term % 6, weight);
        }
    }
}

}  // namespace talus::detail::bullet

#endif
