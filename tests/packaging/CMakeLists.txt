# One test for each way of depending on hantei.
set(ways subdirectory find_package)
hantei_find_optional("the test of FetchContent" Git)
if(Git_FOUND)
    list(APPEND ways fetch_content)
endif()
if(NOT MSVC)
    list(APPEND ways copied_headers single_header)
    hantei_find_optional("the test of hantei.pc" PkgConfig)
    if(PkgConfig_FOUND)
        list(APPEND ways pkg_config)
    endif()
endif()

foreach(way IN LISTS ways)
    add_test(NAME packaging.${way}
             COMMAND "${CMAKE_COMMAND}" -DWAY=${way} "-DROOT=${PROJECT_SOURCE_DIR}"
                     "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${way}" -DVERSION=${PROJECT_VERSION}
                     "-DGENERATOR=${CMAKE_GENERATOR}" "-DPLATFORM=${CMAKE_GENERATOR_PLATFORM}"
                     "-DTOOLSET=${CMAKE_GENERATOR_TOOLSET}" "-DCXX=${CMAKE_CXX_COMPILER}" "-DGIT=${GIT_EXECUTABLE}"
                     "-DPKG_CONFIG=${PKG_CONFIG_EXECUTABLE}" -P "${CMAKE_CURRENT_SOURCE_DIR}/consume.cmake")
endforeach()

# vcpkg cannot read the version from the headers. tools/packages tries the port itself.
add_test(NAME packaging.vcpkg_version
         COMMAND "${CMAKE_COMMAND}" -E cat "${PROJECT_SOURCE_DIR}/packaging/vcpkg/hantei/vcpkg.json")
set_tests_properties(packaging.vcpkg_version PROPERTIES PASS_REGULAR_EXPRESSION "\"version\": \"${PROJECT_VERSION}\"")
