// What a radiosity checkpoint holds of each type. These are frozen; see store/layout.hpp.
#pragma once

#include "common/radiosity/solver.hpp"
#include "common/scene/layouts.hpp"
#include "common/store/layout.hpp"

namespace tessarun {

template <>
struct StoredLayout<radiosity::Points::Division>
    : Packed<&radiosity::Points::Division::from, &radiosity::Points::Division::to,
             &radiosity::Points::Division::inner> {};
template <>
struct StoredLayout<radiosity::Element>
    : Packed<&radiosity::Element::corners, &radiosity::Element::patch, &radiosity::Element::area,
             &radiosity::Element::longest_edge, &radiosity::Element::base_area,
             &radiosity::Element::is_divided> {};
template <>
struct StoredLayout<radiosity::Fork> : Packed<&radiosity::Fork::per_u, &radiosity::Fork::per_v,
                                              &radiosity::Fork::offset, &radiosity::Fork::first> {};
template <>
struct StoredLayout<radiosity::Illumination>
    : Packed<&radiosity::Illumination::irradiance, &radiosity::Illumination::tilt,
             &radiosity::Illumination::variance, &radiosity::Illumination::variance_groups,
             &radiosity::Illumination::samples, &radiosity::Illumination::spread> {};
template <>
struct StoredLayout<radiosity::Links>
    : Packed<&radiosity::Links::receiver, &radiosity::Links::sources> {};
template <>
struct StoredLayout<radiosity::Contact>
    : Packed<&radiosity::Contact::patch, &radiosity::Contact::from, &radiosity::Contact::to> {};
template <>
struct StoredLayout<radiosity::Estimate>
    : Packed<&radiosity::Estimate::id, &radiosity::Estimate::samples,
             &radiosity::Estimate::irradiance, &radiosity::Estimate::tilt,
             &radiosity::Estimate::variance, &radiosity::Estimate::spread> {};
template <>
struct StoredLayout<radiosity::NearShare>
    : Packed<&radiosity::NearShare::source, &radiosity::NearShare::units> {};
template <>
struct StoredLayout<radiosity::Receiver>
    : Packed<&radiosity::Receiver::id, &radiosity::Receiver::corner, &radiosity::Receiver::edge1,
             &radiosity::Receiver::edge2, &radiosity::Receiver::normal,
             &radiosity::Receiver::reflectance, &radiosity::Receiver::first_sample,
             &radiosity::Receiver::samples, &radiosity::Receiver::share_per_brightness> {};
template <>
struct StoredLayout<radiosity::Points>
    : Fields<&radiosity::Points::positions_, &radiosity::Points::divisions_> {
  static void restore(radiosity::Points& points) { points.chain_divisions(); }
};
template <>
struct StoredLayout<radiosity::ElementTree>
    : Fields<&radiosity::ElementTree::points_, &radiosity::ElementTree::elements_,
             &radiosity::ElementTree::forks_> {
  static void restore(radiosity::ElementTree& tree) { tree.list_branches(); }
};
template <>
struct StoredLayout<radiosity::Solution>
    : Fields<&radiosity::Solution::tree, &radiosity::Solution::illuminations,
             &radiosity::Solution::links, &radiosity::Solution::linked_elements,
             &radiosity::Solution::focus_area> {};
template <>
struct StoredLayout<radiosity::Solver::State>
    : Fields<&radiosity::Solver::State::round, &radiosity::Solver::State::solution,
             &radiosity::Solver::State::has_converged, &radiosity::Solver::State::readings> {};
template <>
struct StoredLayout<radiosity::Findings>
    : Fields<&radiosity::Findings::contacts, &radiosity::Findings::estimates,
             &radiosity::Findings::links, &radiosity::Findings::near_shares,
             &radiosity::Findings::rays> {};
template <>
struct StoredLayout<radiosity::Batch>
    : Fields<&radiosity::Batch::receivers, &radiosity::Batch::first_patch,
             &radiosity::Batch::end_patch> {};

}  // namespace tessarun
