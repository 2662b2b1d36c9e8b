# Sets hantei_header_version from the macros of config.hpp, so that the version is written once.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../include/hantei/core/config.hpp" hantei_header_version
     REGEX "^#define HANTEI_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM hantei_header_version REPLACE ".* " "")
list(JOIN hantei_header_version "." hantei_header_version)
