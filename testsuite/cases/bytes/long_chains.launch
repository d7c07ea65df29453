[forks]
kernel = forks
global = 2
n = 3 | 64 | 101
in = random(global * 600)
out = zeros(global)

[forks_in_helper]
kernel = forks_in_helper
global = 2
n = 3 | 64 | 101
in = random(global * 600)
out = zeros(global)

[forks_in_inner_loop]
kernel = forks_in_inner_loop
global = 2
n = 3 | 64 | 101
in = random(global * 600)
out = zeros(global)

[constant_count]
kernel = constant_count
global = 2
n = 3 | 64 | 101
in = random(global * 600)
out = zeros(global)

[small_count]
kernel = small_count
global = 2
n = 3 | 64 | 101
in = random(global * 600)
out = zeros(global)

[single_path]
kernel = single_path
global = 2
n = 3 | 64 | 101
in = random(global * 600)
out = zeros(global)
