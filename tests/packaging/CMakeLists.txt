# One test for each way of depending on hantei.
set(ways subdirectory find_package)
hantei_find_optional("the test of FetchContent" Git)
if(Git_FOUND)
    list(APPEND ways fetch_content)
endif()
if(NOT MSVC)
    list(APPEND ways copied_headers)
    hantei_find_optional("the test of hantei.pc" PkgConfig)
    if(PkgConfig_FOUND)
        list(APPEND ways pkg_config)
    endif()
endif()

foreach(way IN LISTS ways)
    add_test(NAME packaging.${way}
             COMMAND "${CMAKE_COMMAND}" -DWAY=${way} "-DROOT=${PROJECT_SOURCE_DIR}"
                     "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${way}" -DVERSION=${PROJECT_VERSION}
                     "-DGENERATOR=${CMAKE_GENERATOR}" "-DCXX=${CMAKE_CXX_COMPILER}" "-DGIT=${GIT_EXECUTABLE}"
                     "-DPKG_CONFIG=${PKG_CONFIG_EXECUTABLE}" -P "${CMAKE_CURRENT_SOURCE_DIR}/consume.cmake")
endforeach()
