// Structs that bounce between two walls.
typedef struct {
    float place, speed;
    int bounces;
} Particle;

__kernel void particles(__global Particle *all, float dt, float wall)
{
    __global Particle *p = all + get_global_id(0);
    float place = p->place + p->speed * dt;
    if (place > wall || place < -wall) {
        p->speed = -0.5f * p->speed;
        p->bounces++;
    } else {
        p->place = place;
    }
}
