[enumerator]
kernel = enumerator
kernel.options = -DNROWS=4
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[constant_variable]
kernel = constant_variable
kernel.options = -DNROWS=4
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[flag]
kernel = flag
kernel.options = -DNROWS=4
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[helper]
kernel = helper
kernel.options = -DNROWS=4
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[measured]
kernel = measured
kernel.options = -DNROWS=4
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[split_statement]
kernel = split_statement
kernel.options = -DNROWS=4
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)

[caller]
kernel = caller
kernel.options = -DNROWS=4
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)
