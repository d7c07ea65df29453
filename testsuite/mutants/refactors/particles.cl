typedef struct {
    float place, speed;
    int bounces;
} Particle;

__kernel void particles(__global Particle *all, float dt, float wall)
{
    Particle p = all[get_global_id(0)];
    float place = p.place + p.speed * dt;
    bool bounces = place > wall || place < -wall;
    p.bounces += bounces;
    p.speed = bounces ? -0.5f * p.speed : p.speed;
    p.place = bounces ? p.place : place;
    all[get_global_id(0)] = p;
}
