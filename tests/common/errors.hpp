#pragma once

#include <gmock/gmock.h>

#include "polytrig/error.hpp"

/// Expects `statement` to throw an InputError whose message contains `text`.
#define EXPECT_REFUSED(statement, text) \
  EXPECT_THAT([&] { statement; },       \
              ::testing::ThrowsMessage<::polytrig::InputError>(::testing::HasSubstr(text)))
