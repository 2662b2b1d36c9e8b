/// The part of hantei that can be compiled once. With `HANTEI_SEPARATE_COMPILATION` defined in every file of
/// a program, exactly one file includes this. Without that macro it changes nothing.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "broadphase/definitions.hpp"
#include "check/candidates.hpp"
#include "check/direct.hpp"
#include "index/definitions.hpp"
#include "mover/definitions.hpp"
#include "narrowphase/all.hpp"

#ifdef HANTEI_SEPARATE_COMPILATION
template class hantei::detail::Candidates<float>;
template class hantei::detail::Candidates<double>;
template class hantei::detail::Candidates<int>;
template class hantei::detail::DirectSearch<float>;
template class hantei::detail::DirectSearch<int>;
HANTEI_DETAIL_NARROW_PHASE(template)
#endif

HANTEI_DETAIL_END_HEADER
#endif
